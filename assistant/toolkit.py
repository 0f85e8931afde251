"""The declared tools, as LangChain tools."""

from typing import Any

from langchain_core.tools import BaseTool, StructuredTool

from platewise.assistant.turns import Step, ToolCall
from platewise.tools.declarations import TOOLS, Context, Tool


def langchain_tools(context: Context | None = None) -> list[BaseTool]:
    """Tools that share one current meal. Each answers in a few lines, with its typed `Step` as the artifact."""
    context = context or Context()
    return [_wrap(tool, context) for tool in TOOLS.values()]


def _wrap(tool: Tool[Any], context: Context) -> BaseTool:
    def run(**arguments: Any) -> tuple[str, Step]:
        step = Step.run(ToolCall(name=tool.name, args=arguments), context)
        return step.text, step

    return StructuredTool(
        name=tool.name,
        description=tool.description,
        args_schema=tool.arguments.model_json_schema(),
        func=run,
        response_format="content_and_artifact",
    )
