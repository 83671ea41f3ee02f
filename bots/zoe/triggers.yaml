chat: owner
skills: []
tiers:
  reply: deep
