"""`python -m wikimend`."""

from wikimend.cli import main

if __name__ == "__main__":
    main()
