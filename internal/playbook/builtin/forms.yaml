name: forms
description: "Fill in a form and submit it: sign up, log in, register, book, edit details such as name, address, phone and password"
guidance: >-
  Fill one field a step, and skip those that already hold the right value. Click a checkbox to change it.
  If a required value is in neither the task nor the page, ask. Submit last, then fix any field that the page rejects.
tools: [select, type]
examples:
  - task: Register with the name Mira Holt
    page: '[903] textbox "Name" = "Mira Holt" [904] textbox "Phone" required'
    reply: '{"why": "Phone is required and not given", "step": {"tool": "ask", "question": "Which phone number shall I enter?"}}'
  - task: Change the country in my account to Peru and save
    page: '[906] combobox "Country" = "Chile" [907] button "Save"'
    reply: '{"why": "Country is still Chile", "step": {"tool": "select", "ref": 906, "option": "Peru"}}'
