from lexsel.cli.main import main

raise SystemExit(main())
