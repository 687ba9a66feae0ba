version: "2"
linters:
  default: standard
  enable:
    - errorlint
    - misspell
    - nolintlint
    - unconvert
  settings:
    misspell:
      ignore-rules:
        - ect # a time zone of Java's
formatters:
  enable:
    - gofmt
