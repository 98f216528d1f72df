"""What each cmdlet does. `signatures.py` names the function for each."""
