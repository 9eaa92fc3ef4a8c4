from wikimend.cli import main

main()
