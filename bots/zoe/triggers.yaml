chat: owner
skills: [concierge]
tiers:
  reply: deep
