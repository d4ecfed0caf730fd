version: "2"
run:
  build-tags: [agents, tools]
  allow-parallel-runners: true
linters:
  default: standard
  enable: [depguard, errorlint, misspell, nilerr, revive, unconvert, usestdlibvars]
  settings:
    depguard:
      rules:
        capabilities:
          files: ["**/capabilities/**", "!$test"]
          allow: [$gostd, github.com/mentionls/mentionls/capabilities, github.com/mentionls/mentionls/internal/dialect, github.com/mentionls/mentionls/internal/agents]
        index:
          files: ["${base-path}/index/**"]
          deny:
            - { pkg: github.com/mentionls/mentionls/providers, desc: the index knows nothing of sources }
            - { pkg: github.com/mentionls/mentionls/internal/workspace, desc: the workspace layer lies above the index }
            - { pkg: github.com/mentionls/mentionls/server, desc: imports point from server to index }
        below-the-index:
          files: ["${base-path}/internal/**", "!${base-path}/internal/workspace/**", "!$test"]
          deny:
            - { pkg: github.com/mentionls/mentionls/index, desc: only internal/workspace lies above the index }
            - { pkg: github.com/mentionls/mentionls/internal/workspace, desc: only internal/workspace lies above the index }
            - { pkg: github.com/mentionls/mentionls/providers, desc: only internal/workspace lies above the index }
        adapters:
          files: ["**/server/internal/acp/**", "**/server/internal/promptbox/**", "**/server/internal/cli/**", "**/server/internal/lsp/**", "**/server/internal/mcpserver/**", "**/server/internal/web/**", "**/server/internal/text/**", "!$test"]
          deny:
            - { pkg: github.com/mentionls/mentionls/index, desc: &through-the-service an adapter reaches the workspace only through the Service }
            - { pkg: github.com/mentionls/mentionls/internal/config, desc: *through-the-service }
            - { pkg: github.com/mentionls/mentionls/internal/gitrepo, desc: *through-the-service }
            - { pkg: github.com/mentionls/mentionls/internal/workspace, desc: *through-the-service }
            - { pkg: github.com/mentionls/mentionls/server/internal/check, desc: *through-the-service }
            - { pkg: github.com/mentionls/mentionls/server/internal/service, desc: *through-the-service }
        shared:
          files: ["${base-path}/internal/**", "${base-path}/providers/**", "!$test"]
          deny:
            - { pkg: github.com/mentionls/mentionls/server, desc: imports point from server to the sources and what they share }
  exclusions:
    presets: [std-error-handling]
    paths: [node_modules]
    rules:
      # MCP has deprecated roots, and clients still name their folders with them.
      - { linters: [staticcheck], path: server/internal/mcpserver/, text: the roots feature is deprecated }
formatters:
  enable: [gofmt, goimports]
