"""Gates turn their input into facts and hand those to the engine."""
