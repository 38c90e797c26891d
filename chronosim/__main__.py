"""`python -m chronosim`, the same as the `chronosim` command."""

from chronosim.cli.main import main

if __name__ == "__main__":
    main(prog_name="chronosim")
