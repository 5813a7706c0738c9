name: mail
description: "Work in an email inbox: read, write, send, reply to, forward, archive or delete a message"
guidance: >-
  Open a message by its sender or subject before you reply or forward. Take recipients only from the task or the page.
  Type the user's own words as the text. Check recipient and text, then send once.
tools: [back, press]
examples:
  - task: Reply to Noor and say that Friday works
    page: '[905] link "Ivo Invoice" [906] link "Noor Lunch?"'
    reply: '{"why": "Open the message from Noor first", "step": {"tool": "click", "ref": 906}}'
