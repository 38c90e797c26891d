"""Workers for the commands that tests call in their own process.

Each is forked from a server that has imported chronosim already, which saves most of a second. A command that a test
starts as a process of its own starts its workers as it does for users.
"""

import os
from multiprocessing.context import ForkServerContext, ForkServerProcess


class Process(ForkServerProcess):
    def start(self):
        self.variables = dict(os.environ)  # the server's own are those of an earlier test
        super().start()

    def run(self):
        os.environ.clear()
        os.environ.update(self.variables)
        super().run()


class Context(ForkServerContext):
    Process = Process

    def __init__(self):
        self.set_forkserver_preload(["chronosim.metrics", "chronosim.runs.backends.worker", "numpy.random"])
