"""The converse theorem as a test: do these traces satisfy a newform's functional equation?

In weight k put h(u) = y^(k/2)/Γ(k/2)·Σ a_n·exp(−n·y) at y = eᵘ. A newform with real a_n, level N
and root number ε has h(c − s) = ε·h(c + s) about the centre c = log(2π/√N). So the test looks for a
centre of symmetry.
"""
