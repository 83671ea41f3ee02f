-- AlterTable
ALTER TABLE "CodingTask" ADD COLUMN     "checksTriggeredAt" TIMESTAMPTZ(3);
