# The layers of docs/architecture.md. `make rules` checks them.
rules:
  - name: foundation
    layers:
      [
        [cli/, workspace/, pipeline/, workers/, stages/, storage/, languages/, web/, mcp/, query/],
        [search/, wiki/],
        project/,
        schema/,
      ]
  - name: writing-side
    layers: [cli/, workspace/, pipeline/, workers/, stages/, storage/, languages/]
  - name: reading-side
    layers: [cli/, [web/, mcp/], query/]
  - name: readers-know-no-writer
    message: Only cli/ knows both sides.
    forbid:
      from: [query/, mcp/, web/]
      to: [workspace/, pipeline/, workers/, stages/, storage/, languages/, wiki/]
  - name: writers-know-no-reader
    message: Only cli/ knows both sides.
    forbid:
      from: [workspace/, pipeline/, workers/, stages/, storage/, languages/, search/]
      to: [query/, mcp/, web/, wiki/]
  - name: product-knows-no-test
    forbid:
      from:
        [
          cli/,
          workspace/,
          pipeline/,
          workers/,
          stages/,
          storage/,
          languages/,
          web/,
          mcp/,
          query/,
          search/,
          wiki/,
          project/,
          schema/,
        ]
      to: [test/, bench/, scripts/]
