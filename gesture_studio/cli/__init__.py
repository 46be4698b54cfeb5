"""The command line. Each command imports its workflow late, so that `--help` answers at once."""
