"""What a server's process does."""

import os
import sys
import tempfile

from patternlearn.cli import main


def run_command(arguments, variables):
    os.environ.update(variables)
    tempfile.tempdir, sys.argv = None, ["patternlearn", *arguments]
    main()
