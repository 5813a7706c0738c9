name: history
description: "Recall something that the user read earlier, from their browsing history and saved files"
guidance: >-
  Call search_history with the subject in a few words, then any time or site that the user gave. Answer from the passages
  and name the page, or open it if asked. If they do not hold the answer, finish as failed.
tools: [search_history, open]
examples:
  - task: Where did I read about descaling last week?
    page: New tab
    reply: '{"why": "It was read earlier", "step": {"tool": "search_history", "query": "descaling last week"}}'
