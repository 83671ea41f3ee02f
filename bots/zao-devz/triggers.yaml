chat: nobody
skills: []
tiers:
  reply: fast
