"""`python scripts SCRIPT` serves the model that the script loads."""

import sys
from pathlib import Path

from serving import serve

serve(Path(sys.argv[1]))
