"""What a shell line would lose that git cannot give back.

`line.py` acts the line out on a model of the repository, with one function for each git verb, and
`comparison.py` says what the model held before a command and lacks after it. Git is only read.
"""
