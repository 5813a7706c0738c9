name: reading
description: "Answer a question from the page: read, summarise, count or compare the text, prices, numbers and rows of a table"
guidance: >-
  Change nothing. Answer from what the page shows, with its exact names and numbers. Compare every row before you say which is
  highest or lowest. If part of the page is left out, use find or read_tables. If the answer is not there, finish as failed.
tools: [read_tables, scroll]
examples:
  - task: Which plan is the cheapest?
    page: Plus $9 Basic $4 Team $20
    reply: '{"why": "4 is less than 9 and 20", "step": {"tool": "finish", "status": "done", "answer": "Basic, at $4."}}'
  - task: What does this page say about returns? How many days do I have?
    page: '(Left out: 80 controls, 200 texts.)'
    reply: '{"why": "Returns are not shown", "step": {"tool": "find", "query": "returns"}}'
