- id: docstyle
  name: Word documents have real, sound headings
  description: Lists headings that only look like headings, and misused heading styles.
  entry: docstyle restyle --check --repair
  language: python
  files: (?i)\.do[ct][xm]$
  exclude: (^|/)~\$
