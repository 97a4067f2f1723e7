"""For a name that mytorch leaves out, code that does the job or comes close; and the same for NumPy's."""

_ATTENTION = "nn.MultiheadAttention + nn.LayerNorm + nn.Linear"

SUBSTITUTES = {
    "Tensor.apply_": "torch.tensor([f(v) for v in x.tolist()])",
    "Tensor.bfloat16": "x.half()",
    "Tensor.resize_": "x.reshape(...)",
    "torch.baddbmm": "input + batch1 @ batch2",
    "torch.bfloat16": "torch.float16",
    "torch.compile": "model(x)",
    "torch.det": "np.linalg.det",
    "torch.distributions": "torch.multinomial, torch.normal, torch.bernoulli",
    "torch.fft": "np.fft",
    "torch.inverse": "np.linalg.inv",
    "torch.nn.DataParallel": "model(x)",
    "torch.nn.GroupNorm": "nn.LayerNorm, nn.BatchNorm2d",
    "torch.nn.LazyConv2d": "nn.Conv2d",
    "torch.nn.LazyLinear": "nn.Linear",
    "torch.nn.Mish": "nn.SiLU",
    "torch.nn.PReLU": "nn.LeakyReLU",
    "torch.nn.RMSNorm": "nn.LayerNorm",
    "torch.nn.SELU": "nn.ELU",
    "torch.nn.Upsample": "x.repeat_interleave(2, -1).repeat_interleave(2, -2)",
    "torch.nn.functional.interpolate": "x.repeat_interleave(2, -1).repeat_interleave(2, -2)",
    "torch.nn.functional.kl_div": "(target * (target.log() - input)).sum()",
    "torch.optim.lr_scheduler.LinearLR": "LambdaLR",
    "torch.optim.lr_scheduler.OneCycleLR": "CosineAnnealingLR",
    "torch.svd": "np.linalg.svd",
    "torch.utils.tensorboard": "matplotlib",
    **{
        f"torch.linalg.{name}": f"np.linalg.{name}"
        for name in ("det", "eig", "inv", "pinv", "solve", "svd")
    },
    **{f"torch.nn.{name}": "nn.MultiheadAttention, nn.Conv1d" for name in ("GRU", "LSTM", "RNN")},
    **{
        f"torch.nn.Transformer{part}": _ATTENTION
        for part in ("", "Encoder", "EncoderLayer", "Decoder", "DecoderLayer")
    },
    **{f"torch.optim.{name}": "optim.RMSprop" for name in ("Adagrad", "Rprop")},
    **{f"torch.optim.{name}": "optim.Adam" for name in ("Adamax", "LBFGS", "NAdam", "RAdam")},
}

# PyTorch has none of the names below.
NUMPY_METHODS = {
    "argpartition": "x.topk(k).indices",
    "astype": "x.to(torch.int64), x.long(), x.float()",
    "base": "x._base",
    "choose": "choices.gather(dim, x)",
    "compress": "x[mask]",
    "copy": "x.clone()",
    "fill": "x.fill_(value)",
    "flags": "x.is_contiguous()",
    "flat": "x.flatten()",
    "partition": "x.topk(k), x.kthvalue(k)",
    "searchsorted": "torch.searchsorted(x, values)",
    "strides": "x.stride()",
    "tobytes": "x.numpy().tobytes()",
    "tofile": "torch.save(x, path)",
}
NUMPY_FUNCTIONS = {
    "append": "torch.cat([a, b])",
    "around": "torch.round(x)",
    "array": "torch.tensor(data)",
    "array_equal": "torch.equal(a, b)",
    "ascontiguousarray": "x.contiguous()",
    "astype": "x.to(dtype)",
    "copy": "x.clone()",
    "expand_dims": "x.unsqueeze(dim)",
    "identity": "torch.eye(n)",
    "ndarray": "torch.Tensor",
    "pad": "torch.nn.functional.pad(x, widths)",
    "power": "torch.pow(x, exponent)",
    "take_along_axis": "torch.take_along_dim(x, indices, dim)",
}
