import { z } from 'zod';

// zod probes for eval when it builds its first schema, which the content security policy reports.
z.config({ jitless: true });
