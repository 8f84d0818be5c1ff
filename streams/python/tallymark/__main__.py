"""`python -m tallymark` is the command, for where pip's scripts are not on the PATH."""

from _tallymark_command import main

main()
