from armybuilder.cli.main import main

main()
