"""Finding why an answer is wrong, for any question. A cause is named only on evidence.

Shared:
    causes         the name and explanation of every general cause

From the outputs alone, without running the learner's code:
    matching       comparing them with those of listed mistakes and general slips

By experiment, in the learner's own process:
    investigation  running the experiments in order
    tracing        finding the source code behind an answer
    program        copying that code, so that it runs apart from the notebook
    budget         counting the work that the copy does, and stopping it
    edits/         generating small changes to the copy
    trial          rating one changed copy
    other_data     confirming a change to the code behind a number
    repair         searching for a change that makes the copy right
    evidence       recording what the marked code does on the example
    inherited      blaming an earlier answer that this one calls
    probes         testing what a function's output depends on
    value_probes   testing the data and the typed numbers behind a value
"""
