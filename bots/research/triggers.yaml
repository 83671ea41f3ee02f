skills: []
escalation:
  - topic: money
    about: paid sources, spending
  - topic: legal
    about: legal or financial advice
