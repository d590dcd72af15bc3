"""Training a GRU on rows of different lengths. On a CPU, torch's own is several times slower."""

import torch


def ragged_gru(gru: torch.nn.GRU, inputs: torch.Tensor, reaches: torch.Tensor) -> torch.Tensor:
    """The states of a bidirectional, batch-first GRU over each row's range, and else zeros."""
    n_rows, n_slots, _ = inputs.shape
    width = gru.hidden_size
    lengths, order = (reaches[:, 1] - reaches[:, 0]).sort(descending=True, stable=True)
    is_live = torch.arange(int(lengths[0]), device=inputs.device)[:, None] < lengths
    steps, ranks = is_live.nonzero(as_tuple=True)
    rows = order[ranks]
    # Both directions take each step together.
    places = rows * n_slots + torch.stack([reaches[rows, 0] + steps, reaches[rows, 1] - 1 - steps])
    from_input, from_state, input_bias, state_bias = (
        torch.stack([getattr(gru, name), getattr(gru, f"{name}_reverse")])
        for name in ("weight_ih_l0", "weight_hh_l0", "bias_ih_l0", "bias_hh_l0")
    )
    taken = inputs.flatten(0, 1).index_select(0, places.ravel()).unflatten(0, (2, -1))
    given = torch.baddbmm(input_bias[:, None], taken, from_input.mT)
    from_state, state_bias = from_state.mT.contiguous(), state_bias[:, None]
    states = [inputs.new_zeros((2, n_rows, width))]
    for own in given.split(is_live.sum(dim=1).tolist(), dim=1):
        state = states[-1] if states[-1].shape[1] == own.shape[1] else states[-1][:, : own.shape[1]]
        gates, new = own.split([2 * width, width], dim=2)
        held_gates, held = state_bias.baddbmm(state, from_state).split([2 * width, width], dim=2)
        reset, keep = (gates + held_gates).sigmoid().chunk(2, dim=2)
        states.append(new.addcmul(reset, held).tanh().lerp(state, keep))
    targets = 2 * places + torch.arange(2, device=inputs.device)[:, None]
    placed = inputs.new_zeros((2 * n_rows * n_slots, width))
    placed.index_copy_(0, targets.ravel(), torch.cat(states[1:], dim=1).flatten(0, 1))
    return placed.view(n_rows, n_slots, 2 * width)
