name: search
description: Search this site for a product, article, person or record, filter and sort the results, and open one
guidance: >-
  Type only the key words into the site's search box, then press Enter in it. Read the results before you open one.
  If none fits, try the next page or fewer words, once. Go back if a result was the wrong one.
tools: [press, back]
examples:
  - task: Find a good rain jacket in this shop
    page: '[902] searchbox "Search" = "rain jacket"'
    reply: '{"why": "The words are typed, not yet sent", "step": {"tool": "press", "ref": 902, "key": "Enter"}}'
  - task: Look up the guide about backups
    page: '[908] link "Restoring files" [909] link "Backups: a guide"'
    reply: '{"why": "The second result is the guide", "step": {"tool": "click", "ref": 909}}'
