"""A UCI engine that commits the fault named by its argument when asked for a move."""

import sys
import time

fault = sys.argv[1]
for line in sys.stdin:
    if line.startswith("uci\n"):
        print("uciok", flush=True)
    elif line.startswith("isready"):
        print("readyok", flush=True)
    elif line.startswith("quit"):
        break
    elif line.startswith("go"):
        if fault == "crash":
            sys.exit(1)
        if fault == "time":
            time.sleep(0.5)
        if fault != "stall":
            print("bestmove", "a1a8" if fault == "illegal" else "e2e4", flush=True)
