version: v2
modules:
  - path: schema
lint:
  use: [BASIC]
  except: [PACKAGE_DIRECTORY_MATCH]
breaking:
  # Clients in other languages are generated from these files, so names count as well as numbers.
  use: [FILE]
