"""The converse theorem as a test: do these traces satisfy an elliptic curve's functional equation?

Put h(u) = y·Σ a_n·exp(−n·y) at y = eᵘ. A newform of weight 2, conductor N and root number ε has
h(c − s) = ε·h(c + s) about the centre c = log(2π/√N). So the test looks for a centre of symmetry.
"""
