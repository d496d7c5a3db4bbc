"""Translation counts by the word before, and ways to share them among such contexts."""
