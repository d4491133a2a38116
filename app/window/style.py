"""The style sheet. Its fields are the colours of a `Palette`, and the files of three glyphs."""

STYLE = """
QMainWindow::separator {{ background: {rule}; width: 1px; height: 1px; }}
QMenuBar {{ background: {panel}; border: none; }}
QMenuBar::item {{ padding: 4px 9px; border-radius: 4px; }}
QMenuBar::item:selected {{ background: {tint}; }}
QMenu {{ background: {field}; border: 1px solid {rule}; padding: 4px; }}
QMenu::item {{ padding: 5px 20px 5px 10px; border-radius: 4px; }}
QMenu::item:selected {{ background: {tint}; color: {text}; }}
QMenu::item:disabled {{ color: {faint}; }}
QMenu::separator {{ background: {rule}; height: 1px; margin: 4px 6px; }}
QMenu::indicator {{ left: 6px; }}
QToolBar {{ background: {panel}; border: none; border-bottom: 1px solid {rule};
            padding: 3px 6px; spacing: 2px; }}
QToolBar#tools {{ background: {paper}; border: none; padding: 5px 3px; spacing: 3px; }}
QToolBar#tools QToolButton {{ padding: 4px; }}
QToolBar#tools QToolButton#qt_toolbar_ext_button {{ padding: 0; qproperty-icon: url("{down}"); }}
QToolBar#tools::separator {{ height: 1px; margin: 3px 6px; }}
QToolBar::separator {{ background: {rule}; width: 1px; margin: 6px; }}
QToolButton {{ border: none; border-radius: 5px; padding: 4px 6px; }}
QToolButton:hover {{ background: {rule}; }}
QToolButton:checked, QToolButton:pressed {{ background: {tint}; }}
QToolButton::menu-indicator {{ image: url("{down}"); subcontrol-position: right center;
                               width: 8px; right: 4px; }}
QToolButton#export {{ padding-right: 8px; }}
QPushButton, QComboBox, QAbstractSpinBox, QLineEdit {{
    background: {field}; border: 1px solid {rule}; border-radius: 5px; padding: 3px 6px; }}
QPushButton {{ padding: 4px 10px; }}
QPushButton:hover, QComboBox:hover, QAbstractSpinBox:hover {{ border-color: {faint}; }}
QPushButton:pressed, QPushButton:checked {{ background: {tint}; }}
QPushButton:focus, QComboBox:focus, QAbstractSpinBox:focus, QLineEdit:focus {{
    border-color: {accent}; }}
QPushButton:disabled, QComboBox:disabled, QAbstractSpinBox:disabled, QLineEdit:disabled {{
    background: {panel}; color: {faint}; }}
QAbstractItemView QComboBox, QAbstractItemView QLineEdit {{ padding: 0 4px; }}
QComboBox {{ combobox-popup: 0; }}
QComboBox QAbstractItemView {{ background: {field}; border: 1px solid {rule}; outline: none;
                               selection-background-color: {tint}; selection-color: {text};
                               qproperty-verticalScrollBarPolicy: ScrollBarAsNeeded; }}
QComboBox::drop-down, QAbstractSpinBox::up-button, QAbstractSpinBox::down-button {{
    border: none; width: 18px; }}
QComboBox::down-arrow, QAbstractSpinBox::down-arrow {{ image: url("{down}"); width: 8px; }}
QAbstractSpinBox::up-arrow {{ image: url("{up}"); width: 8px; }}
QSlider::groove:horizontal {{ background: {rule}; height: 4px; border-radius: 2px; }}
QSlider::sub-page:horizontal {{ background: {accent}; border-radius: 2px; }}
QSlider::sub-page:horizontal:disabled {{ background: {faint}; }}
QSlider::handle:horizontal {{ background: {field}; border: 1px solid {muted}; width: 12px;
                              margin: -5px 0; border-radius: 7px; }}
QStatusBar {{ border-top: 1px solid {rule}; }}
QStatusBar::item, QScrollArea, QTabWidget::pane {{ border: none; }}
QListWidget {{ background: transparent; border: none; outline: none; }}
QListWidget::item {{ padding: 5px 4px; border-radius: 5px; }}
QListWidget::item:selected {{ background: {tint}; color: {text}; }}
QTabBar::tab {{ color: {muted}; padding: 7px 8px 6px; border-bottom: 2px solid {rule}; }}
QTabBar::tab:hover {{ color: {text}; }}
QTabWidget#views, QTabWidget#views > QTabBar {{ background: {paper}; }}
QTabWidget#views > QTabBar::tab {{ padding: 7px 14px 6px; }}
QTabWidget#views > QTabBar::tab:!selected {{ border-bottom-color: transparent; }}
QTabBar::tab:selected {{ color: {text}; border-bottom-color: {accent}; }}
QTableView {{ background: {panel}; border: none; }}
QHeaderView, QHeaderView::section {{ background: {panel}; color: {muted}; border: none; }}
QHeaderView::section {{ border-bottom: 1px solid {rule}; padding: 2px 3px; }}
QScrollBar:vertical {{ background: {panel}; width: 8px; }}
QScrollBar::handle:vertical {{ background: {faint}; border-radius: 3px; min-height: 24px;
                               margin-left: 2px; }}
QScrollBar:horizontal {{ background: {panel}; height: 8px; }}
QScrollBar::handle:horizontal {{ background: {faint}; border-radius: 3px; min-width: 24px;
                                 margin-top: 2px; }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
QPushButton[role="option"] {{ background: {field}; border: 1px solid {rule}; border-radius: 5px;
                              padding: 4px; }}
QPushButton[role="option"]:checked {{ background: {tint}; border-color: {accent}; }}
MindPanel {{ border-left: 1px solid {rule}; }}
QProgressBar {{ background: {rule}; border: none; border-radius: 3px; max-height: 6px; }}
QProgressBar::chunk {{ background: {accent}; border-radius: 3px; }}
QToolTip {{ background: {field}; color: {text}; border: 1px solid {rule}; padding: 5px; }}
QCheckBox::indicator:unchecked {{ background: {field}; border: 1px solid {faint};
                                  border-radius: 3px; width: 12px; height: 12px; }}
QCheckBox::indicator:checked, QMenu::indicator:checked {{
    background: {accent}; image: url("{tick}"); border-radius: 3px; width: 10px; height: 10px;
    padding: 2px; }}
QCheckBox::indicator:checked:disabled {{ background: {faint}; }}
QRadioButton::indicator {{ background: {field}; border: 1px solid {faint};
                           border-radius: 7px; width: 12px; height: 12px; }}
QRadioButton::indicator:checked {{ border: 4px solid {accent}; width: 6px; height: 6px; }}
QLabel[role="heading"] {{ font-weight: 600; }}
QLabel[role="key"] {{ background: {field}; color: {muted}; border: 1px solid {rule};
                      border-radius: 4px; padding: 1px 4px; }}
QLabel[role="problem"] {{ color: {problem}; }}
QTableView#parts {{ background: {field}; border: 1px solid {rule}; outline: none;
                    selection-background-color: {tint}; selection-color: {text}; }}
QLabel[role="muted"] {{ color: {muted}; }}
QPushButton[role="primary"] {{ background: {accent}; color: {on_accent}; border: none;
                               border-radius: 5px; padding: 7px; font-weight: 600; }}
QPushButton[role="primary"]:disabled {{ background: {rule}; color: {muted}; }}
DoubtBar {{ background: {problem_tint}; border-bottom: 1px solid {problem}; }}
MessageBar {{ background: {tint}; border: 1px solid {accent}; border-radius: 6px; }}
MessageBar[problem="true"] {{ background: {problem_tint}; border-color: {problem}; }}
"""
