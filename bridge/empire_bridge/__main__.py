"""`python -m empire_bridge` is the `empire` command."""

import sys

from empire_bridge.cli.main import main

sys.exit(main())
