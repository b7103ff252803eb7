"""A network from PyTorch or the like reaches an arena as ONNX."""

import numpy as np
from onnx import TensorProto, helper, numpy_helper

BOT = """
import numpy as np
import onnxruntime

options = onnxruntime.SessionOptions()
options.intra_op_num_threads = 1
network = onnxruntime.InferenceSession("network.onnx", options)

def act(turn):
    (scores,) = network.run(None, {"seen": np.ones((1, 2), np.float32)})
    print("scores", scores.tolist())
    return turn.legal[scores.argmax() % len(turn.legal)]
"""


def network():
    weights = numpy_helper.from_array(np.array([[1, 2, -9], [3, 4, 1]], np.float32), "weights")
    seen, scores = (
        helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, size])
        for name, size in (("seen", 2), ("scores", 3))
    )
    nodes = [
        helper.make_node("MatMul", ["seen", "weights"], ["sums"]),
        helper.make_node("Relu", ["sums"], ["scores"]),
    ]
    graph = helper.make_graph(nodes, "policy", [seen], [scores], [weights])
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])
    return model.SerializeToString()


def test_a_hosted_bot_runs_an_onnx_network_in_the_sandbox(runner):
    played = runner.play({"bot.py": BOT, "network.onnx": network()})
    assert played.reasons == [] and "scores [[4.0, 6.0, 0.0]]" in played.log
