chat: nobody
skills: [coding]
tiers:
  reply: fast
# Only operators reach this limit, and the daily quotas should be what stops them.
limits:
  replies: { max: 20, minutes: 5 }
