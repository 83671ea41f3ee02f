skills: [magnets, schedule, farcaster]
escalation:
  - topic: money
    about: prices, refunds, spending
  - topic: legal
    about: sweepstakes, rights to fan content
  - topic: admin
    about: changes or numbers inside Magnetiq
