skills: [board, stock, calendar, schedule]
options:
  stock:
    event: ZAO Stock
    date: 2026-10-03
escalation:
  - topic: money
    about: spending decisions
  - topic: legal
    about: contracts, permits, liability
  - topic: venue
    about: site logistics
    # Set your venue's own contact: a quoted "@handle" or a numeric id.
    contact: owner
  - topic: booking
    about: booking artists
    bot: wavewarz
