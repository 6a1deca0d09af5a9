// An agent starts its MCP servers itself. This one only connects back to the process that serves the tools.
import { connect } from 'node:net';

const socket = connect(process.argv[2] ?? '');
process.stdin.pipe(socket).pipe(process.stdout);
socket.on('close', () => process.exit());
