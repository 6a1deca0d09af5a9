/**
 * A sitecustomize.py that notes each line when it first runs, in every Python that the tests start, and then runs the
 * one that it shadows. With no `paths` it watches every file, but only while a test of pytest's runs.
 */
export const tracer = (settings: { root: string; paths: string[] | null }) => `
import json, os, sys, threading


def start(root, paths, report, open=os.open, write=os.write, close=os.close, realpath=os.path.realpath):
    wanted = paths and set(paths)
    variables, tracers = os.environ, {}

    def tracer_of(file):
        real = realpath(file)
        path = real[len(root) + 1 :].replace(os.sep, "/")
        if not os.path.normcase(real).startswith(os.path.normcase(root + os.sep)) or (wanted and path not in wanted):
            return None
        seen = set()

        def trace(frame, event, argument):
            line = frame.f_lineno
            if event == "line" and line not in seen:
                seen.add(line)
                # A test may end its process at once, or close every file.
                file = open(report, os.O_WRONLY | os.O_APPEND | os.O_CREAT)
                write(file, ("%s %s\\n" % (line, path)).encode("utf-8", "replace"))
                close(file)
            return trace

        return trace

    def on_call(frame, event, argument):
        try:
            file = frame.f_code.co_filename
            if file not in tracers:
                tracers[file] = tracer_of(file)
            if tracers[file] and (wanted or "pytest" not in sys.modules or "PYTEST_CURRENT_TEST" in variables):
                return tracers[file]
        except Exception:
            return None

    threading.settrace(on_call)
    sys.settrace(on_call)


here = os.path.dirname(__file__)
sys.path[:] = [entry for entry in sys.path if entry != here]
ours = sys.modules.pop("sitecustomize")
try:
    import sitecustomize
except ImportError:
    sys.modules["sitecustomize"] = ours
start(report=os.path.join(here, "lines.txt"), **json.loads(${JSON.stringify(JSON.stringify(settings))}))
`;
