FROM node:24-trixie-slim AS build
WORKDIR /app
COPY . .
RUN npm ci --no-audit --no-fund && npm prune --omit=dev --ignore-scripts

FROM node:24-trixie-slim
# For the coding agent and its sandbox.
RUN apt-get update \
  && apt-get install -y --no-install-recommends bubblewrap ca-certificates git ripgrep socat \
  && rm -rf /var/lib/apt/lists/* \
  && install -d -o node -g node -m 700 /fleet
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY --from=build /app/bots bots
COPY --from=build /app/prisma prisma
USER node
ENV NODE_ENV=production FLEET_HOME=/fleet
ENTRYPOINT ["node", "dist/bin/fleet.js"]
CMD ["up"]
