-- AlterTable
ALTER TABLE "Turn" ADD COLUMN "topicName" TEXT;

-- CreateIndex
CREATE INDEX "Candidate_explicit_insightId_idx" ON "Candidate"("explicit", "insightId");
