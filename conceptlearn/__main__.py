from conceptlearn.cli import main

main()
