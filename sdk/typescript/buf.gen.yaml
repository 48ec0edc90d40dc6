version: v2
clean: true
inputs:
  - directory: ../../proto/schema
    paths:
      - ../../proto/schema/match.proto
      - ../../proto/schema/play.proto
      - ../../proto/schema/watch.proto
plugins:
  - local: protoc-gen-es
    out: src/generated
    opt:
      - target=ts
      - import_extension=ts
      - erasable_syntax=true
