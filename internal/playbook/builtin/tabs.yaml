name: tabs
description: "Work across browser tabs and pop-up windows: switch to another tab, close one, go back to the previous page"
guidance: >-
  A link may open a new tab, and you then work in it. Only the current tab is shown.
  Use tabs to list them and switch_tab with a number to move. Close only a tab that this task opened.
tools: [switch_tab, tabs, close_tab]
examples:
  - task: Copy the code from the new window into the first tab
    page: 'Tab 2 opened. Your code: 4417'
    reply: '{"why": "The code is 4417; its field is in tab 1", "step": {"tool": "switch_tab", "tab": "1"}}'
