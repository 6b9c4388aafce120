files:
  README.md: |
    # Empty
