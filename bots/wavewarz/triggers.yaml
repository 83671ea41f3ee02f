skills: [battles, board, sprints, schedule, farcaster]
options:
  farcaster:
    account: wavewarz
escalation:
  - topic: money
    about: prizes, payouts, spending
  - topic: legal
    about: contracts, rights, disputed results
  - topic: festival
    about: ZAO Stock logistics
    bot: zao-stock
