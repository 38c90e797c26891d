"""The command line. Each command imports its work only when it is run, so that --help is quick."""
