name: widgets
description: Move a slider, pick a date in a calendar, choose in a dropdown or autocomplete, hover over a menu, or drag and drop
guidance: >-
  Type a date as 2031-05-09, a time as 14:30, or a slider's number straight into its field: the calendar or slider is worked for you.
  Use select for any list or autocomplete. Hover over a menu that a click does not open. Escape closes a pop-up.
tools: [hover, drag, press]
examples:
  - task: Set the arrival date to 9 May 2031
    page: '[904] textbox "Arrival" read-only'
    reply: '{"why": "Typing works the calendar", "step": {"tool": "type", "ref": 904, "text": "2031-05-09"}}'
  - task: Turn the brightness slider up to 70
    page: '[907] slider "Brightness" = "20"'
    reply: '{"why": "Typing moves the slider", "step": {"tool": "type", "ref": 907, "text": "70"}}'
